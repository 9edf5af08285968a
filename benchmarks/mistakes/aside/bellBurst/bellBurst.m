function burst = bellBurst(angle, duration, rig)
% A Gaussian pulse on the rig's clock, scaled to turn through the given angle.
  count = ceil(duration / rig.tick);
  t = ((1:count) - 0.5) * rig.tick;
  shape = exp(-18 * (t / duration - 0.5) .^ 2);
  turned = 2 * pi * sum(shape) * rig.tick;
  burst.signal = shape * angle / turned;
  burst.t = t;
  burst.peak = max(burst.signal);
  burst.finish = rig.deadTime + count * rig.tick;
end
