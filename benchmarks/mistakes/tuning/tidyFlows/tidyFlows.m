function [F, net] = tidyFlows(F, floorShare)
% Clean a table of flows between regions and give each region's net inflow.
n = size(F, 1);
F(1:n+1:end) = 0;
F(isnan(F) | isinf(F)) = 0;
largest = max(F(:));
if largest > 0
  F(F < floorShare * largest) = 0;
end
net = sum(F, 1)' - sum(F, 2);
end
