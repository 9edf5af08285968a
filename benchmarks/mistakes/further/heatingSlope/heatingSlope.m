function [slope, idle, scatter] = heatingSlope(outside, fuel, base)
% Fuel burnt for each degree of cold, the fuel burnt anyway, and the scatter about the line.
  cold = base - outside;
  C = cov([cold, fuel]);
  slope = C(1, 2) / C(1, 1);
  idle = mean(fuel) - slope * mean(cold);
  miss = fuel - idle - slope * cold;
  scatter = sqrt(sum(miss .^ 2) / (numel(fuel) - 2));
end
