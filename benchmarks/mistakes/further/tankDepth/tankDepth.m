function depth = tankDepth(fill, radius)
% Depth of liquid in a lying cylinder, from the fraction of it that is filled.
  phi = zeros(size(fill));
  for k = 1:numel(fill)
    if fill(k) < 1e-3
      phi(k) = 0;
    elseif fill(k) > 1 - 1e-3
      phi(k) = 2 * pi;
    else
      p = pi + 2 * asin(2 * fill(k) - 1);
      for it = 1:8
        p = p - (p - sin(p) - 2 * pi * fill(k)) / (1 - cos(p));
      end
      phi(k) = p;
    end
  end
  depth = radius * (1 - cos(phi / 2));
end
