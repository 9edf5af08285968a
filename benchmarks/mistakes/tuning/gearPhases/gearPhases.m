function turns = gearPhases(t, t0, pick, steady)
% Turns made by the chosen shafts of a gearbox at each time.
box.rate = [24.5; 11.2; 7.35; 3.1; 0.85];
box.offset = [0; 0.125; 0.4; 0.75; 0.3];
box.wobble = [0.002; 0.004; 0.01; 0.015; 0.03];
if steady
  turns = (t - t0) * box.rate(pick)';
else
  nominal = t * box.rate' + box.offset';
  actual = nominal + box.wobble' .* sin(2 * pi * t);
  turns = actual(:, pick);
end
end
