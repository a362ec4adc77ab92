# A board refuses to run while any one of its scales is 0. Each event restores one and clears the next.
signals:
  refusals: integral(max(rate(bench/fault == 1), 0))
checks:
  - {name: each missing scale is refused, signal: refusals, metric: final, equals: $scales,
     within: 0.1}
  - {name: with all of them it runs, signal: $board/mode - $board/fault, metric: final, above: 63}
