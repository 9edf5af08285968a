function [volume, touched] = auditMeter(meter, ceiling)
% Cap a meter's readings; return the volume and the share of readings that were altered.
  capped = capFlow(meter, ceiling);
  changed = abs(meter.flow - capped.flow) > 1e-8;
  touched = mean(changed);
  volume = sum(capped.flow) * capped.step;
end

function meter = capFlow(meter, ceiling)
  meter.flow = min(meter.flow, ceiling);
end
