export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** The innermost cause, which is where `fetch` keeps the reason for "fetch failed". */
export function rootCause(failure: unknown): unknown {
  if (failure instanceof AggregateError) return rootCause(failure.errors[0]);
  return failure instanceof Error && failure.cause !== undefined ? rootCause(failure.cause) : failure;
}
