function ntu = probeTurbidity(volts, temp)
% Turbidity from a probe's voltage. temp is a scalar or has the size of volts.
if isscalar(temp)
  temp = temp * ones(size(volts));
end
drift = 1 + 0.004 * (temp - 20);
level = volts ./ drift;
ntu = polyval([1.8, 12.5, 0.3], level);
low = find(ntu < 4);
if ~isempty(low)
  dark = 0.3 * exp(0.02 * (temp(low) - 20));
  ntu(low) = ntu(low) - dark .* (1 - ntu(low) / 4);
end
ntu = max(ntu, 0);
end
