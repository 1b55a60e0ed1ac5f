/** The first of `count` places at which `isPast` holds, or `count`. Once true, it must stay true. */
export function firstWhere(count: number, isPast: (at: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many of the ascending `numbers` are at most `limit`. */
export function countUpTo(numbers: ArrayLike<number>, limit: number): number {
  return firstWhere(numbers.length, (at) => (numbers[at] ?? Infinity) > limit);
}
