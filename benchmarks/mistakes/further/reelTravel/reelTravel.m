function [slack, turns] = reelTravel(from, to, drum)
% Whole turns between two readings of a reel, in degrees, and the cable in the part turn.
  r = drum.core + (drum.layers + 0.5) * drum.gauge;
  swept = abs(to - from);
  turns = floor(swept / 360);
  part = mod(swept, 360);
  slack = r * part * pi / 180;
end
