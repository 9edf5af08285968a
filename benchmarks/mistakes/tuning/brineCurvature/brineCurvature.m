function c = brineCurvature(molality, temp)
% Second derivative in molality of a fitted excess free energy.
q = molality / 6;
s = sqrt(q);
t = temp / 100;
c = 41.7 + s .* (-18.2 + 6.4 * s) + t .* (3.9 - 1.1 * t);
k = q > 0;
c(k) = c(k) + (-27.3 + t(k) .* (8.6 + t(k) .* (-2.4 + 0.7 * t(k)))) ./ s(k) + ...
       (95.1 + 14.8 * t(k)) ./ q(k);
c(~k) = NaN;
c = c / 36;
end
