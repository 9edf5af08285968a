function [record, hours] = kilnCooling(start, room, loss, maxHours)
% Hourly temperature of a kiln until it is cool enough to open.
  record = zeros(min(maxHours, 48), 1);
  T = start;
  hours = 0;
  while T > room + 20 && hours < maxHours
    T = T - loss * (T - room) - 2e-11 * (T + 273) ^ 4;
    hours = hours + 1;
    record(hours) = T;
  end
  record = record(1:hours);
end
