function C = coMembership(labels, trust)
% Weighted share of clustering runs that put each two items together.
[nItems, nRuns] = size(labels);
share = trust / sum(trust);
C = zeros(nItems);
for r = 1:nRuns
  H = oneHot(labels(:, r));
  C = C + share(r) * (H * H');
end
end

function H = oneHot(v)
groups = unique(v);
H = double(v == groups');
end
