function [overlap, shares] = dietOverlap(meals, supply)
% How closely the diet of each animal (a column) follows the food on offer.
  eaten = sum(meals, 1);
  eaten(eaten == 0) = eps;
  shares = meals ./ repmat(eaten, size(meals, 1), 1);
  offer = supply / sum(supply);
  overlap = zeros(1, size(meals, 2));
  for j = 1:size(meals, 2)
    overlap(j) = sum(sqrt(shares(:, j) .* offer));
  end
end
