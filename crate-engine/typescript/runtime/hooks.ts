// What a module's default export gives the server.

export const moduleHooks = Symbol("moduleHooks");

type ErrorClass = new (message: string) => Error;

export interface Hooks {
  __sender_error_class__: ErrorClass;
  __get_error_constructor__(code: number): ErrorClass;
  __describe_module__(): Uint8Array;
  __call_reducer__(id: number, sender: bigint, connection: bigint, time: bigint, args: DataView): void;
  __call_view__(id: number, sender: bigint, args: Uint8Array): { data: Uint8Array };
  __call_view_anon__(id: number, args: Uint8Array): { data: Uint8Array };
  __call_procedure__(id: number, sender: bigint, connection: bigint, time: bigint, args: Uint8Array): Uint8Array;
  __call_http_handler__(id: number, time: bigint, head: Uint8Array, body: Uint8Array, sender: bigint, token: Uint8Array): [Uint8Array, Uint8Array];
}

export let adopted: Hooks | undefined;

export function adopt(exports: { default?: Record<symbol, ((exports: object) => Hooks) | undefined> }): void {
  adopted = exports.default?.[moduleHooks]?.(exports);
  hooks();
}

export function hooks(): Hooks {
  if (!adopted) throw new TypeError("must export schema as default export");
  return adopted;
}
