function [major, minor] = linkedOrbits(forward, backward, gain, lag)
% Whirl orbits at other bearings, from one bearing and gains and lags in degrees.
n = size(gain, 1);
major = zeros(n, 1);
minor = zeros(n, 1);
for k = 1:n
  toForward = gain(k, 1) * exp(1i * lag(k, 1) * pi / 180);
  toBackward = gain(k, 2) * exp(-1i * lag(k, 2) * pi / 180);
  f = forward * (1 + toForward);
  b = backward * (1 + toBackward);
  major(k) = abs(f) + abs(b);
  minor(k) = abs(f) - abs(b);
end
end
