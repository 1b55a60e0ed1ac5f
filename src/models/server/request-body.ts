export type RequestBody = Readonly<Record<string, unknown>>;
