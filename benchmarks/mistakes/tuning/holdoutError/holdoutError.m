function [err, filled] = holdoutError(y, known, stiffness)
% How well smoothing recovers the samples that were held out.
filled = smoothFill(y, known, stiffness);
miss = filled(~known) - y(~known);
err = sqrt(mean(miss .^ 2));
end

function z = smoothFill(y, known, stiffness)
y(~known) = 0;
D = diff(eye(numel(y)));
z = (diag(double(known)) + stiffness * (D' * D)) \ y;
end
