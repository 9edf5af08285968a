function [resid, fitted] = gaugeResidual(t, level, amp, phase, period, lat)
% Subtract known harmonics from a gauge record, scaled for latitude if that is given.
  datum = mean(level);
  if nargin > 5
    fitted = datum + synthesise(t, amp, phase, period, lat);
  else
    fitted = datum + synthesise(t, amp, phase, period, []);
  end
  resid = level - fitted;
end

function h = synthesise(t, amp, phase, period, lat)
  if ~isempty(lat)
    diurnal = period > 18;
    amp(diurnal) = amp(diurnal) * (1 + 0.04 * sind(2 * lat));
    amp(~diurnal) = amp(~diurnal) * (1 + 0.03 * cosd(lat) ^ 2);
  end
  h = cos(2 * pi * t * (1 ./ period') - phase' * pi / 180) * amp;
end
