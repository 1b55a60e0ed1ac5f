import type { Redis } from "ioredis";

export type Script<Result> = (...args: (string | number | readonly string[])[]) => Promise<Result>;

/** A Lua script as a function. ioredis sends its source once for each connection, and flattens the arguments. */
export function script<Result>(redis: Redis, name: string, lua: string): Script<Result> {
  redis.defineCommand(name, { numberOfKeys: 0, lua });
  return (Reflect.get(redis, name) as Script<Result>).bind(redis);
}
