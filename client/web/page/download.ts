// Fetching with progress.

/** The same body, which calls `progress` with the bytes so far as it is read. */
export function counted(response: Response, progress: (bytes: number) => void): ReadableStream<Uint8Array> | undefined {
  let bytes = 0;
  return response.body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream): void {
        bytes += chunk.length;
        progress(bytes);
        stream.enqueue(chunk);
      },
    }),
  );
}
