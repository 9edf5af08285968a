function [u, history] = relaxRod(u, steps, logEvery)
% Let heat spread along a rod with fixed ends. logEvery = 0 keeps no log.
history = zeros(0, 2);
for k = 1:steps
  change = 0.25 * (u(1:end-2) - 2 * u(2:end-1) + u(3:end));
  u(2:end-1) = u(2:end-1) + change;
  if mod(k, logEvery) == 0
    history(end + 1, :) = [k, mean(u)];
  end
end
end
