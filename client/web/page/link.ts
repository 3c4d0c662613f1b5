// The client's way to the server: it keeps one carrier open, and chooses which.
import { type Carrier, openChannel, openSocket, type TransportName, UdpBlocked } from "./carriers";
import type { DatagramLink } from "./engine.js";
import { reloadIfUpgraded } from "./server";

/** Several checks are sent in this time, even at a round trip of half a second. */
const icePatienceMs = 1500;
/** A carrier that has been in use for less is not why the client tries again. One that is unused, the server keeps for 10 s. */
const trustedForMs = 2000;
const unusedForMs = 8000;
const longestAttemptMs = 15000;
/** Beyond these, a datagram is lost rather than late. */
const maxBufferedBytes = 16 << 10;
const maxWaiting = 8192;
const goodbyeMs = 300;

export class Link implements DatagramLink {
  /** Whether the last attempt to open a carrier failed. */
  failed = false;
  private carrier: Carrier | null = null;
  private attempt: Promise<Carrier> | null = null;
  private keepUntil = 0;
  private udpBlocked = false;
  private waiting: Uint8Array[] = [];
  /** The client repeats its hello, but the newest need not wait for that. */
  private unsent: Uint8Array<ArrayBuffer> | null = null;

  /** Until `loading` is over it fills the line, and a silence proves nothing. */
  constructor(
    private readonly wanted: TransportName | null,
    private readonly loading: Promise<unknown>,
  ) {}

  get transport(): TransportName | null {
    return this.carrier?.name ?? null;
  }

  dial(): void {
    this.waiting = [];
    if (performance.now() < this.keepUntil) return;
    void reloadIfUpgraded();
    this.close();
    this.failed = false;
    this.keepUntil = performance.now() + longestAttemptMs;
    const attempt = (this.attempt = this.open());
    attempt.then(
      (carrier) => {
        if (attempt === this.attempt) this.adopt(carrier);
        else carrier.close();
      },
      () => {
        if (attempt !== this.attempt) return;
        this.failed = true;
        this.keepUntil = 0;
      },
    );
  }

  /** Call it during play. The next attempt then follows the end of a connection, and needs a new carrier at once. */
  served(): void {
    this.keepUntil = 0;
  }

  send(datagram: Uint8Array<ArrayBuffer>): void {
    const channel = this.carrier?.channel;
    if (channel !== undefined) this.keepUntil = Math.min(this.keepUntil, performance.now() + trustedForMs);
    if (channel === undefined) this.unsent = datagram;
    else if (
      (channel.readyState === "open" || channel.readyState === WebSocket.OPEN) &&
      channel.bufferedAmount < maxBufferedBytes
    )
      channel.send(datagram);
  }

  receive(): Uint8Array | undefined {
    return this.waiting.shift();
  }

  /** It leaves a moment for the client's goodbye. */
  close(): void {
    const carrier = this.carrier;
    setTimeout(() => carrier?.close(), goodbyeMs);
    this.carrier = this.attempt = null;
  }

  private async open(): Promise<Carrier> {
    if (this.wanted === "webrtc") return openChannel(longestAttemptMs, this.loading);
    if (this.wanted === "websocket" || this.udpBlocked) return openSocket();
    try {
      return await openChannel(icePatienceMs, this.loading);
    } catch (cause) {
      const socket = await openSocket();
      this.udpBlocked = cause instanceof UdpBlocked;
      return socket;
    }
  }

  private adopt(carrier: Carrier): void {
    this.carrier = carrier;
    this.keepUntil = performance.now() + unusedForMs;
    carrier.channel.onmessage = (event: MessageEvent<ArrayBuffer>): void => {
      if (carrier === this.carrier && this.waiting.length < maxWaiting) this.waiting.push(new Uint8Array(event.data));
    };
    if (this.unsent !== null) this.send(this.unsent);
    this.unsent = null;
  }
}
