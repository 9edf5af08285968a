function pyml_write(fid, values, levels, most)
  % Write a cell of values as one run. wire.py describes the format.
  % What is nested past LEVELS or holds more than MOST elements is only named.
  values = values(:)';
  [kinds, values] = classify(values, levels, most);
  ranks = cellfun('ndims', values);
  ranks(kinds == 18) = 2;
  keys = kinds + 32 * ranks;
  present = sort(keys);
  present(diff(present) == 0) = [];
  fwrite(fid, [numel(values), numel(present)], 'double');
  for key = present
    places = find(keys == key);
    kind = kinds(places(1));
    members = values(places);
    shapes = ones(ranks(places(1)), numel(places));
    for axis = 1:rows(shapes)
      shapes(axis, :) = cellfun('size', members, axis);
    end
    fwrite(fid, [kind, size(shapes), places, shapes(:)'], 'double');
    payload(fid, kind, members, shapes, levels, most);
  end
end

function [kinds, values] = classify(values, levels, most)
  classes = [pyml_classes(), {'', '', 'cell', 'struct'}];
  kinds = zeros(size(values));
  for kind = [1, 15, 12, 16, 2:11]
    kinds(cellfun('isclass', values, classes{kind})) = kind;
    if all(kinds), break, end
  end
  floats = find(kinds == 1 | kinds == 2);
  kinds(floats) += 12 * ~cellfun('isreal', values(floats));
  may_be_sparse = find(kinds == 1 | kinds == 3 | kinds == 13);
  kinds(may_be_sparse(cellfun(@issparse, values(may_be_sparse)))) = 17;

  unknown = kinds == 0;
  if any(unknown)
    values(unknown) = each(@pyml_packed, values(unknown));
    kinds(unknown & cellfun('isclass', values, 'struct')) = 16;
    unknown = kinds == 0;
    values(unknown) = strrep(each(@class, values(unknown)), '_', ' ');
  end
  deep = (kinds == 15 | kinds == 16) & levels <= 0;
  values(deep) = {'value nested past the limit'};
  large = kinds ~= 17 & cellfun('prodofsize', values) > most;
  values(large) = {'value larger than the limit'};
  kinds(unknown | deep | large) = 18;
end

function payload(fid, kind, members, shapes, levels, most)
  switch kind
    case 15
      members = each(@vec, members);
      pyml_write(fid, vertcat(members{:}), levels - 1, most);
    case 16
      pyml_write(fid, each(@__fieldnames__, members), 1, most);
      pyml_write(fid, each(@struct2cell, members), levels, most);
    case 17
      [i, j, entries] = cellfun(@find, members, 'UniformOutput', false);
      for part = {i, j, entries}
        pyml_write(fid, part{1}, 0, most);
      end
    case 18
      pyml_write(fid, members, 0, most);
    otherwise
      if rows(shapes) == 2 && all(shapes(1, :) == 1)
        flat = full([members{:}]);
      else
        wide = any(shapes(2:end, :) ~= 1, 1);
        members(wide) = each(@vec, members(wide));
        flat = full(vertcat(members{:}));
      end
      if kind >= 13
        fwrite(fid, real(flat), class(flat));
        fwrite(fid, imag(flat), class(flat));
      elseif kind == 3 || kind == 12
        fwrite(fid, uint8(flat), 'uint8');
      else
        fwrite(fid, flat, class(flat));
      end
  end
end

function results = each(f, values)
  results = cellfun(f, values, 'UniformOutput', false);
end
