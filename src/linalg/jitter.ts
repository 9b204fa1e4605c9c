/** The solution with the least extra noise that rounding allows. */
export function withJitter<Result>(attempt: (jitter: number) => Result | undefined): Result | undefined {
  return [0, 1e-12, 1e-10, 1e-8].reduce<Result | undefined>((found, jitter) => found ?? attempt(jitter), undefined);
}
