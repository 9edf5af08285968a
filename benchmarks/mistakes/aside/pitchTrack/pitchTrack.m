function [hz, typical, envelope] = pitchTrack(x, dt)
% Instantaneous frequency and envelope of a narrow-band oscillation.
  z = hilbert(x - mean(x));
  envelope = abs(z);
  hz = diff(phaseOf(z)) / (2 * pi * dt);
  weight = envelope(1:end - 1) .* envelope(2:end);
  typical = sum(weight .* hz) / sum(weight);
end

function p = phaseOf(z)
  p = unwrap(angle(z));
end
