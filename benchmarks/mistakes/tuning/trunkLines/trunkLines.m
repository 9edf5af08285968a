function [T, total] = trunkLines(W)
% Grow a spanning tree of greatest capacity from the strongest link.
n = size(W, 1);
T = zeros(n);
[b, a] = find(W == max(W(:)), 1);
joined = [a, b];
T(a, b) = W(a, b);
T(b, a) = W(a, b);
while numel(joined) < n
  rest = setdiff(1:n, joined);
  offers = W(rest, joined);
  [q, p] = find(offers == max(offers(:)), 1);
  T(joined(p), rest(q)) = offers(q, p);
  T(rest(q), joined(p)) = offers(q, p);
  joined(end + 1) = rest(q);
end
total = sum(T(:)) / 2;
end
