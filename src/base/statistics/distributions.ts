const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return logFactorials[n] ?? 0;
}

export function logChoose(n: number, k: number): number {
  return k < 0 || k > n ? -Infinity : logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** The chance of at most `hits` in `trials` independent trials. */
export function binomialAtMost(hits: number, trials: number, chance: number): number {
  let sum = 0;
  for (let k = 0; k <= hits; k++)
    sum += Math.exp(logChoose(trials, k) + k * Math.log(chance) + (trials - k) * Math.log1p(-chance));
  return Math.min(1, sum);
}

/** The chance of at most `hits` among `drawn` items, drawn without replacement from `size` of which `marked` are hits. */
export function hypergeometricAtMost(hits: number, drawn: number, size: number, marked: number): number {
  let sum = 0;
  for (let k = 0; k <= hits; k++)
    sum += Math.exp(logChoose(marked, k) + logChoose(size - marked, drawn - k) - logChoose(size, drawn));
  return Math.min(1, sum);
}
