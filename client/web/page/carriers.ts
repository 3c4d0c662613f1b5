// The two ways to carry datagrams to the server: a WebRTC data channel, and a WebSocket.
import { fetchLobby } from "./server";

export type TransportName = "webrtc" | "websocket";

export interface Carrier {
  name: TransportName;
  channel: RTCDataChannel | WebSocket;
  close(): void;
}

/** The server was there, but nothing got through to its UDP port. */
export class UdpBlocked extends Error {}

const channelPatienceMs = 5000;
const socketPatienceMs = 8000;
/** Beyond the patience for ICE, for the answer to the offer. */
const answerGraceMs = 1000;
/** So that news that came while the page was busy is heard first. */
const newsMs = 100;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

function opened(channel: RTCDataChannel | WebSocket, overdue: Promise<void>): Promise<void> {
  channel.binaryType = "arraybuffer";
  return new Promise((resolve, reject) => {
    const fail = (): void => {
      reject(new Error("it did not open"));
    };
    channel.addEventListener("open", () => {
      resolve();
    });
    channel.addEventListener("close", fail);
    void overdue.then(fail);
  });
}

/** It gives up with UdpBlocked if the server has not answered a check in `icePatienceMs`, nor by the end of `busy`. */
export async function openChannel(icePatienceMs: number, busy: Promise<unknown>): Promise<Carrier> {
  const peer = new RTCPeerConnection();
  try {
    const channel = peer.createDataChannel("tickhall", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    // The server needs none of our candidates, so the offer does not wait for them.
    const late = new AbortController();
    const after = (ms: number): Promise<unknown> => Promise.allSettled([busy, pause(ms)]);
    void after(icePatienceMs).then(() =>
      setTimeout(() => {
        late.abort();
      }, answerGraceMs),
    );
    const offer = await peer.createOffer();
    const [response] = await Promise.all([
      fetch("webrtc", {
        method: "POST",
        headers: { "Content-Type": "application/sdp", "X-Page-Host": location.hostname },
        body: offer.sdp ?? "",
        signal: late.signal,
      }),
      peer.setLocalDescription(offer),
    ]);
    if (!response.ok) throw new Error(await response.text());
    const open = opened(
      channel,
      after(0).then(() => pause(channelPatienceMs)),
    );
    await peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
    await new Promise<void>((resolve, reject) => {
      open.then(resolve, reject);
      const judge = (): void => {
        if (!["connected", "completed"].includes(peer.iceConnectionState)) reject(new UdpBlocked());
      };
      void after(icePatienceMs).then(() => setTimeout(judge, newsMs));
    });
    return {
      name: "webrtc",
      channel,
      close: (): void => {
        peer.close();
      },
    };
  } catch (cause) {
    peer.close();
    throw cause;
  }
}

export async function openSocket(): Promise<Carrier> {
  const lobby = await fetchLobby();
  if (lobby === null) throw new Error("there is no server");
  const channel = new WebSocket(new URL(lobby.socket, location.href).href.replace(/^http/, "ws"));
  const close = (): void => {
    channel.close();
  };
  await opened(channel, pause(socketPatienceMs)).catch((cause: unknown) => {
    close();
    throw cause;
  });
  return { name: "websocket", channel, close };
}
