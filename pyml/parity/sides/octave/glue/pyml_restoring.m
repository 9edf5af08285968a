function out = pyml_restoring(action, given)
  % Whether constructors and accessors are to stand aside, as restorable.py lets them. The
  % constructor of an old-style class then asks for its 'fields': a struct, and its parents.
  persistent is_on = false;
  persistent fields = {};
  if nargin == 0
    out = is_on;
  elseif nargin == 1
    out = fields;
  elseif strcmp(action, 'fields')
    fields = given;
  else
    is_on = given;
  end
end
