function [score, local] = patchLikeness(A, B, span)
% Mean correlation of two band-by-time envelopes over sliding patches of span frames.
  count = size(A, 2) - span + 1;
  local = zeros(1, count);
  for k = 1:count
    P = standardise(A(:, k:k + span - 1));
    Q = standardise(B(:, k:k + span - 1));
    local(k) = P(:)' * Q(:) / span;
  end
  score = mean(local);
end

function Z = standardise(Z)
  Z = Z - mean(Z, 2);
  Z = Z ./ sqrt(sum(Z .^ 2, 2) + 1e-3);
  Z = Z - mean(Z, 1);
  Z = Z ./ sqrt(sum(Z .^ 2, 1) + 1e-3);
end
