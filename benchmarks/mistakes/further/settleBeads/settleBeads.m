function [x, info] = settleBeads(x, pull, sweeps)
% Let a chain of beads slide downhill, halving each move until the energy does not rise.
  energy = @(v) sum(v .^ 4) / 4 + pull * sum(diff(v) .^ 2) / 2;
  e = energy(x);
  info.evaluations = 1;
  info.halvings = 0;
  for s = 1:sweeps
    g = x .^ 3 - pull * diff([0; diff(x); 0]);
    h = 0.37;
    for cut = 0:12
      trial = x - h * g;
      et = energy(trial);
      info.evaluations = info.evaluations + 1;
      if et <= e + 1e-9
        break
      end
      h = h / 2;
    end
    info.halvings = info.halvings + cut;
    x = trial; e = et;
  end
end
