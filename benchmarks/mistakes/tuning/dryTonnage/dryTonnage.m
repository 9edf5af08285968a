function tonnes = dryTonnage(bushels, moisture, days)
% Saleable mass of stored grain.
perBushel = 25.4 / 1000;
handling = 0.85;
tonnes = perBushel * bushels .* (1 - handling * shrinkage(moisture, days));
fresh = days < 3;
tonnes(fresh) = perBushel * bushels(fresh);
end

function s = shrinkage(moisture, days)
surplus = max(moisture - 14, 0) / 86;
s = surplus .* (1 - exp(-days / 30));
end
