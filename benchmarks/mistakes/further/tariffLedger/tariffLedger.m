function [entries, balance] = tariffLedger(used, rates, meters, credits)
% The lines of a bill: usage, one standing charge if there is any meter, then credits.
  standing = 12.5;
  usage = used .* rates;
  entries = [usage; standing * ones(meters > 0, 1); -credits];
  balance = cumsum(entries);
  balance(balance < 0) = 0;
end
