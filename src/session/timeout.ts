import { ModelError, type Model, type ModelReply, type ModelRequest } from "../base/model.js";

/** A host's model that gives up on a request after so long, whether or not the host heeds the signal. */
export function withTimeout(model: Model, seconds: number | undefined): Model {
  if (seconds === undefined) return model;
  const complete = async (request: ModelRequest): Promise<ModelReply | string> => {
    const deadline = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new ModelError("transient", `the model timed out: no reply in ${seconds} s`));
        deadline.abort();
      }, seconds * 1000);
    });
    const giveUp = (): void => {
      clearTimeout(timer);
      deadline.abort(request.signal.reason);
    };
    request.signal.addEventListener("abort", giveUp);
    try {
      return await Promise.race([late, model.complete({ ...request, signal: deadline.signal })]);
    } finally {
      clearTimeout(timer);
      request.signal.removeEventListener("abort", giveUp);
    }
  };
  // Other members are read from the model itself: they may be getters, or use its private fields.
  const get = (_: Model, name: keyof Model): unknown => {
    if (name === "complete") return complete;
    const member: unknown = Reflect.get(model, name);
    return typeof member === "function" ? member.bind(model) : member;
  };
  return new Proxy<Model>({ complete }, { get });
}
