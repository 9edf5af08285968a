function risk = blendRisk(A, B, w, dim)
% Variance along dim of a blend of two sets of returns, from their moments.
  n = size(A, dim);
  a = A - mean(A, dim);
  b = B - mean(B, dim);
  vaa = sum(a .* a, dim) / n;
  vbb = sum(b .* b, dim) / n;
  vab = sum(a .* b, dim) / n;
  risk = w ^ 2 * vaa + (1 - w) ^ 2 * vbb + 2 * w * (1 - w) * vab;
end
