function rain = siteRainfall(gauge, wind, height)
% Correct gauge readings for undercatch, with a separate fit for high sites.
rain = gauge .* (1 + 0.015 * wind);
alpine = alpineCatch(gauge, wind, height);
upland = find(~isnan(alpine));
if ~isempty(upland)
  rain(upland) = alpine(upland);
end
end

function r = alpineCatch(gauge, wind, height)
r = NaN(size(gauge));
k = height > 1800;
r(k) = gauge(k) .* exp(0.04 * wind(k)) + 0.1;
end
