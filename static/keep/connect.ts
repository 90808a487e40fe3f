// The connection of a pull. Only the Connect dialog calls these, with what the user has typed into it.

/** The status and the text of a response. It follows no redirect, and sends no cookie. */
export async function askServer(method: "GET" | "POST", url: string, token: string): Promise<[number, string]> {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(url, { method, headers, redirect: "error", credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer" });
  return [response.status, await response.text()];
}

export class Socket {
  readonly #socket: WebSocket;
  readonly #messages: ReadableStreamDefaultReader<Uint8Array>;

  constructor(url: string, protocol: string) {
    const socket = Object.assign(new WebSocket(url, protocol), { binaryType: "arraybuffer" });
    const start = (queue: ReadableStreamDefaultController<Uint8Array>): void => {
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => queue.enqueue(new Uint8Array(data));
      socket.onclose = () => queue.close();
    };
    [this.#socket, this.#messages] = [socket, new ReadableStream({ start }).getReader()];
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    this.#socket.send(bytes.slice());
  }

  /** The next message, or nothing once the connection has ended. */
  async receive(): Promise<Uint8Array | undefined> {
    return (await this.#messages.read()).value;
  }

  close(): void {
    this.#socket.close();
  }
}
