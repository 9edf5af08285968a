function [climb, steep] = trailClimb(height, spacing)
% Total ascent of a trail, and how many of its legs are steeper than one in two.
  rise = diff(height(:));
  up = rise > 0;
  climb = sum(rise(up));
  grade = abs(rise) / spacing;
  steep = sum(grade > 0.5);
end
