function [dead, broken, noise] = deadLeads(microvolts)
% Flag leads that are flat or hold NaN, and give the robust spread of each in volts.
  leads = size(microvolts, 1);
  broken = any(isnan(microvolts), 2);
  dead = false(leads, 1);
  noise = NaN(leads, 1);
  for k = find(~broken)'
    v = microvolts(k, :);
    wobble = median(abs(v - median(v)));
    dead(k) = wobble < 2e-9 || max(v) - min(v) < 2e-9;
    noise(k) = 1.4826e-6 * wobble;
  end
end
