function [outPlane, inPlane, largest] = rootBending(cal, zero, gaugeA, gaugeB)
% Bending moments at a blade's root from two strain gauges. cal lists a 2-by-2 matrix by rows.
  if numel(gaugeA) ~= numel(gaugeB)
    error('rootBending: the gauges must have equal lengths');
  end
  a = gaugeA - zero(1);
  b = gaugeB - zero(2);
  outPlane = cal(1) * a + cal(2) * b;
  inPlane = cal(3) * a + cal(4) * b;
  largest = max(hypot(outPlane, inPlane));
end
