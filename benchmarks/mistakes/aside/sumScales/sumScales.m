function x = sumScales(W, s0, step, dt, family)
% Rebuild a series from its wavelet coefficients, one row for each scale.
  switch family
    case 'morlet'
      gain = 0.776; peak = pi ^ -0.25;
    case 'paul'
      gain = 1.132; peak = 1.079;
    otherwise
      gain = 3.541; peak = 0.867;
  end
  scales = s0 * 2 .^ (step * (0:size(W, 1) - 1)');
  x = step * sqrt(dt) / (gain * peak) * sum(real(W) ./ sqrt(scales), 1);
end
