function [cost, model] = packedMisfit(Y, r, theta, ridge)
% Cost of a low-rank model whose two factors are packed in one vector.
dims = size(Y);
parts = cell(1, 2);
used = 0;
for k = 1:2
  count = dims(k) * r;
  parts{k} = reshape(theta(used + 1:used + count), dims(k), r);
  used = used + count;
end
model = parts{1} * parts{2}';
cost = sum((Y(:) - model(:)) .^ 2) / 2 + ridge * (theta' * theta);
end
