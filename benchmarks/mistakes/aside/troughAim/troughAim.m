function [roll, incidence] = troughAim(zenith, bearing, slope, stop)
% Roll of a collector on a sloping north-south axle, and the sun's angle to its normal.
  east = sind(zenith) .* sind(bearing);
  north = sind(zenith) .* cosd(bearing);
  up = cosd(zenith);
  across = up * cosd(slope) - north * sind(slope);
  roll = atan2(east, across) * 180 / pi;
  roll = min(max(roll, -stop), stop);
  facing = east .* sind(roll) + across .* cosd(roll);
  incidence = acosd(min(max(facing, -1), 1));
end
