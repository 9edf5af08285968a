function [island, sizes] = islandSizes(xy, radius)
% Group radios that can reach each other, directly or through others.
n = size(xy, 1);
near = hypot(xy(:, 1) - xy(:, 1)', xy(:, 2) - xy(:, 2)') <= radius;
island = zeros(n, 1);
sizes = [];
while any(island == 0)
  pending = find(island == 0, 1);
  label = numel(sizes) + 1;
  while ~isempty(pending)
    node = pending(1);
    island(node) = label;
    pending = union(pending(2:end), find(near(:, node) & island == 0));
  end
  sizes(label, 1) = sum(island == label);
end
end
