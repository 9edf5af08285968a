function values = pyml_read(fid)
  % Read one run of values, as a row of cells. wire.py describes the format.
  head = fread(fid, 2, 'double');
  values = cell(1, head(1));
  for group = 1:head(2)
    about = fread(fid, 3, 'double');
    places = fread(fid, about(3), 'double');
    if about(1) == 19
      values(places) = values(fread(fid, about(3), 'double'));
    else
      values(places) = members(fid, about(1), fread(fid, [about(2), about(3)], 'double'));
    end
  end
end

function values = members(fid, kind, shapes)
  total = sum(prod(shapes, 1));
  switch kind
    case {13, 14}
      re = members(fid, kind - 12, shapes);
      values = each(@complex, re, members(fid, kind - 12, shapes));
    case 15
      values = pieces(pyml_read(fid), shapes);
    case 16
      names = pyml_read(fid);
      values = structs(names, pyml_read(fid), shapes);
    case 17
      i = pyml_read(fid);
      j = pyml_read(fid);
      values = each(@sparse, i, j, pyml_read(fid), num2cell(shapes(1, :)), num2cell(shapes(2, :)));
    case 3
      values = pieces(logical(fread(fid, total, '*uint8')), shapes);
    case 12
      values = pieces(char(fread(fid, total, '*uint8')), shapes);
    otherwise
      name = pyml_classes(){kind};
      values = pieces(cast_empty(fread(fid, total, ['*' name]), name), shapes);
  end
end

function flat = cast_empty(flat, name)
  if isempty(flat)
    flat = zeros(0, 1, name);
  end
end

function values = pieces(flat, shapes)
  if columns(shapes) == 1
    values = {reshape(flat, shapes')};
    return
  end
  if rows(shapes) == 2 && all(shapes(1, :) == 1)
    values = mat2cell(flat(:).', 1, shapes(2, :));
    return
  end
  values = mat2cell(flat(:), prod(shapes, 1), 1)';
  wide = any(shapes(2:end, :) ~= 1, 1);
  values(wide) = each(@reshape, values(wide), num2cell(shapes(:, wide), 1));
end

function values = structs(names, items, shapes)
  % A 1x1 struct is made by a built-in function alone, which spares a call of interpreted code.
  values = cell(size(names));
  scalar = all(shapes == 1, 1) & ~cellfun('isempty', names);
  if any(scalar)
    values(scalar) = each(@cell2struct, items(scalar), names(scalar), {1});
  end
  for at = find(cellfun(@isfield, values, {'pyml_kind'}))
    values{at} = pyml_revived(items{at}{:});
  end
  for at = find(~scalar)
    values{at} = struct_array(names{at}, items{at}, shapes(:, at));
  end
end

function value = struct_array(names, items, shape)
  if isempty(names)
    value = resize(struct(), shape');
  else
    value = reshape(cell2struct(reshape(items, numel(names), []), names, 1), shape');
  end
end

function results = each(f, varargin)
  results = cellfun(f, varargin{:}, 'UniformOutput', false);
end
