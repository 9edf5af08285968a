function stress = overburden(porosity, depth, grain)
% Vertical stress in kPa down several boreholes, one in each column.
g = 9.81;
water = 1000;
bulk = (1 - porosity) * grain + porosity * water;
m = size(bulk, 1);
between = (bulk(1:m-1, :) + bulk(2:m, :)) / 2;
cap = bulk(1, :) * depth(1);
layers = between .* diff(depth);
burden = [cap; layers];
stress = g * cumsum(burden, 1) / 1000;
end
