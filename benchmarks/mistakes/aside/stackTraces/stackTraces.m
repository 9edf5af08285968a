function [beam, energy] = stackTraces(traces, lags, weights)
% Advance each trace by its lag in samples, weight it and add them up.
  for k = 1:size(traces, 1)
    d = lags(k);
    if d >= 0
      traces(k, :) = weights(k) * [traces(k, 1 + d:end), zeros(1, d)];
    else
      traces(k, :) = weights(k) * [zeros(1, -d), traces(k, 1:end + d)];
    end
  end
  beam = sum(traces, 1);
  energy = sum(beam .^ 2);
end
