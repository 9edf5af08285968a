function [least, angles] = nearestPigment(sample, library)
% Spectral angles, in degrees, between a sample and each column of a library.
  m = size(library, 2);
  angles = zeros(m, 1);
  u = sample / norm(sample);
  for k = 1:m
    v = library(:, k) / norm(library(:, k));
    angles(k) = real(acos(u' * v)) * 180 / pi;
  end
  least = min(angles);
end
