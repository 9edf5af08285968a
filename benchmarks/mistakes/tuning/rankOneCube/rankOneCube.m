function [gain, u] = rankOneCube(X, order, passes)
% Best rank-one fit to a three-way array, updating the axes in the given order.
u = cell(1, 3);
for d = order(2:end)
  u{d} = ones(size(X, d), 1) / sqrt(size(X, d));
end
for pass = 1:passes
  for d = order
    others = setdiff(1:3, d);
    flat = reshape(permute(X, [d, others]), size(X, d), []);
    w = flat * kron(u{others(2)}, u{others(1)});
    gain = norm(w);
    u{d} = w / gain;
  end
end
end
