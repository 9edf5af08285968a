function [Q, skewness] = squareUpFrame(M)
% Right-handed orthonormal axes near three measured ones.
lengths = sqrt(sum(M .^ 2, 1));
unit = M ./ lengths;
[L, S, R] = svd(unit);
Q = L * R';
if det(Q) < 0
  Q(:, 3) = -Q(:, 3);
end
skewness = S(1, 1) / S(3, 3);
end
