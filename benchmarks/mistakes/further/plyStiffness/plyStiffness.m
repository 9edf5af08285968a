function K = plyStiffness(along, across, lay, unit)
% The 2-by-2 stiffness of a ply whose fibres are laid at an angle.
  if nargin < 4
    unit = 'deg';
  end
  if strcmp(unit, 'deg')
    lay = lay * pi / 180;
  elseif strcmp(unit, 'grad')
    lay = lay * pi / 200;
  end
  T = [cos(lay), -sin(lay); sin(lay), cos(lay)];
  K = T * diag([along, across]) * T';
end
